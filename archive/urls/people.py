from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from archive.views import accounts, my_work, notes, people

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("collections/<int:pk>/join/", accounts.sign_up, name="sign-up"),
    path("collections/<int:pk>/people/", people.people, name="people"),
    path("collections/<int:pk>/invite/", people.invite, name="invite"),
    path("invitations/<int:pk>/revoke/", people.revoke, name="revoke"),
    path("members/<int:pk>/role/", people.change_role, name="change-role"),
    path("collections/<int:pk>/withdraw/", people.withdraw, name="withdraw-answers"),
    path("collections/<int:pk>/restore/", people.restore, name="restore-answers"),
    path("collections/<int:pk>/my-work/", my_work.my_work, name="my-work"),
    path("collections/<int:pk>/credit/", my_work.credit, name="credit"),
    path("collections/<int:pk>/notes/", notes.inbox, name="notes"),
    path("notes/<int:pk>/close/", notes.close, name="close-note"),
]
