import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from config.startup import loading_code

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

with loading_code():
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
