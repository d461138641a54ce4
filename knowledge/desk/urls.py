from django.urls import path

from knowledge.desk import (
    editor,
    handouts,
    history,
    images,
    pages,
    play,
    revealed,
    sessions,
    shelves,
    writing,
)

urlpatterns = [
    path("overview/", shelves.overview, name="overview"),
    path("chapters/", shelves.chapters, name="chapters"),
    path("notes/", shelves.notes, name="notes"),
    path("revealed/", revealed.revealed, name="revealed"),
    path("handouts/", handouts.handouts, name="handouts"),
    path("sources/new/", writing.write, name="source-new"),
    path("sources/new/draft/", writing.autosave, name="source-draft"),
    path("sources/<int:source_id>/", pages.source_page, name="source"),
    path("sources/<int:source_id>/edit/", writing.write, name="source-edit"),
    path("sources/<int:source_id>/draft/", writing.autosave, name="source-draft"),
    path("sources/<int:source_id>/history/", history.history, name="source-history"),
    path("sources/<int:source_id>/move/", shelves.move, name="source-move"),
    path("sources/<int:source_id>/delete/", writing.delete, name="source-delete"),
    path("sessions/", sessions.session_list, name="sessions"),
    path("sessions/<int:number>/", sessions.session_page, name="session"),
    path("sessions/<int:number>/details/", sessions.describe, name="session-details"),
    path("sessions/<int:number>/delete/", sessions.delete, name="session-delete"),
    path("sessions/<int:number>/log/", play.play_log, name="play-log"),
    path("editor/preview/", editor.preview, name="editor-preview"),
    path("editor/names/", editor.completions, name="editor-names"),
    path("editor/images/", images.upload, name="editor-image"),
    path("editor/discard/", writing.discard, name="draft-discard"),
]
