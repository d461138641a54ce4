"""`canonkeep serve`: the services, the web server and the worker, under one supervisor."""
