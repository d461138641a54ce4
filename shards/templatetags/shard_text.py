from django import template

from prose.plain import plain_text, with_plain_rows

register = template.Library()
register.filter("plain", plain_text)
register.filter("plain_rows", with_plain_rows)
