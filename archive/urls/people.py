from django.contrib.auth.views import LogoutView
from django.urls import path

from archive.views import account, accounts, my_work, notes, people, signing_in

urlpatterns = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("forgotten/", signing_in.forgotten, name="forgotten"),
    path("reset/<slug:token>/", signing_in.reset, name="reset"),
    path("members/<int:pk>/password-link/", signing_in.issue, name="password-link"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="password"),
    path("account/email/", account.change_email, name="email"),
    path("account/tokens/", account.add_token, name="new-token"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/delete/", account.leave, name="delete-account"),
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
