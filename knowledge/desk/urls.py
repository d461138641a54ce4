from django.urls import path

from knowledge.desk import editor, images, pages, play, sessions

urlpatterns = [
    path("sources/<int:source_id>/", pages.source_page, name="source"),
    path("sessions/", sessions.session_list, name="sessions"),
    path("sessions/<int:number>/", sessions.session_page, name="session"),
    path("sessions/<int:number>/details/", sessions.describe, name="session-details"),
    path("sessions/<int:number>/delete/", sessions.delete, name="session-delete"),
    path("sessions/<int:number>/log/", play.play_log, name="play-log"),
    path("editor/preview/", editor.preview, name="editor-preview"),
    path("editor/names/", editor.completions, name="editor-names"),
    path("editor/images/", images.upload, name="editor-image"),
]
