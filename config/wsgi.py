import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

application = get_wsgi_application()

# Code lives as long as the process. Left in, it makes each full collection a pause in some request.
import_module(settings.ROOT_URLCONF)
gc.freeze()
