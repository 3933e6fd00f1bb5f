"""`kinscribe account`."""

from pathlib import Path

import click

from archive.commands.installation import data_option, open_installation


@click.command()
@click.argument("name")
@click.option("--operator/--no-operator", default=None, help="Give or take the operator's rights.")
@click.option("--password-link", is_flag=True, help="Print a link that sets a new password.")
@data_option
def account(name: str, operator: bool | None, password_link: bool, data: Path) -> None:
    """Make someone an operator, or let them set a new password."""
    open_installation(data)

    from archive.accounts import resets
    from archive.models import User

    user = User.objects.filter(username=name, is_active=True).first()
    if user is None:
        raise click.ClickException(f"There is no account named {name}")
    if operator is not None:
        user.is_operator = operator
        user.save(update_fields=["is_operator"])
    click.echo(f"{name} is {'an' if user.is_operator else 'not an'} operator.")
    if password_link:
        click.echo(f"This link works once, within two days:\n\n    {resets.issue(user)}")
