from django import template

from prose.plain import plain_text

register = template.Library()
register.filter("plain", plain_text)
