from django.urls import path

from archive.views import pictures, queue

urlpatterns = [
    path("collections/<int:pk>/queue/", queue.keying, name="queue"),
    path("collections/<int:pk>/unskip/", queue.unskip, name="unskip"),
    path("tasks/<int:pk>/", queue.revisit, name="task"),
    path("tasks/<int:pk>/answer/", queue.answer, name="answer"),
    path("tasks/<int:pk>/skip/", queue.skip, name="skip"),
    path("tasks/<int:pk>/renew/", queue.renew, name="renew"),
    path("tasks/<int:pk>/crop.jpg", pictures.task_crop, name="crop"),
]
