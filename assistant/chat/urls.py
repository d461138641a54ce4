from django.urls import path

from assistant.chat import views

urlpatterns = [
    path("chat/", views.page, name="chat"),
    path("chat/send/", views.send, name="send-message"),
    path("chat/<int:conversation_id>/", views.page, name="conversation"),
    path("chat/<int:conversation_id>/rename/", views.rename, name="rename-conversation"),
    path("chat/<int:conversation_id>/delete/", views.delete, name="delete-conversation"),
    path("chat/messages/<int:message_id>/reply/", views.reply, name="reply"),
    path("chat/messages/<int:message_id>/stop/", views.stop, name="stop-reply"),
    path("chat/messages/<int:message_id>/retry/", views.retry, name="retry-reply"),
]
