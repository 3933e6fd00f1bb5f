from django.urls import path, register_converter

from archive.keying.tokens import TokenConverter
from archive.views import pictures, practice, queue

register_converter(TokenConverter, "token")

urlpatterns = [
    path("collections/<int:pk>/queue/", queue.keying, name="queue"),
    path("collections/<int:pk>/hand/", queue.hand, name="hand"),
    path("collections/<int:pk>/unskip/", queue.unskip, name="unskip"),
    path("collections/<int:pk>/practice/", practice.practice, name="practice"),
    path("collections/<int:pk>/practice.jpg", practice.page, name="practice-page"),
    path("tasks/<token:pk>/answer/", queue.answer, name="answer"),
    path("tasks/<token:pk>/skip/", queue.skip, name="skip"),
    path("tasks/<token:pk>/note/", queue.note, name="task-note"),
    path("tasks/<token:pk>/examples/", queue.same_hand, name="examples"),
    path("pages/<int:pk>/spellings/", queue.spellings, name="spellings"),
    path("pages/<int:pk>/crop.jpg", pictures.part, name="crop"),
]
