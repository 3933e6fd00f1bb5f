"""Who may do what: roles and invitations."""
