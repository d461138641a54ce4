from django import template

from shards.text import plain_text

register = template.Library()
register.filter("plain", plain_text)
