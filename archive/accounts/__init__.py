"""Who may do what: roles, invitations, open sign-up and the terms of joining."""
