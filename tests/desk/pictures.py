import io

import PIL.Image


def picture(kind="PNG", colour="navy", size=(40, 30), **options):
    saved = io.BytesIO()
    PIL.Image.new("RGB", size, colour).save(saved, kind, **options)
    return saved.getvalue()
