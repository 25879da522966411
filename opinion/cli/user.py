"""`opinion user`: the website's logins."""

import sys
from typing import Annotated

import typer

from opinion.config import load_config
from opinion.store import open_store
from opinion.web import accounts
from opinion.web.accounts import Role

app = typer.Typer(help="Manage the website's logins. Once there is one, everybody must log in.", no_args_is_help=True)


@app.command()
def add(
    name: str,
    role: Annotated[
        Role | None, typer.Option(case_sensitive=False, help="Default: admin for the first login, then reader.")
    ] = None,
) -> None:
    """Add a login. The password is asked for, or read from a pipe."""
    with open_store(load_config()) as store:
        account = accounts.add_account(store, name, _ask_password(), role)
    print(f"Added {account.name} as {account.role}.")


@app.command("list")
def list_logins() -> None:
    """List the logins and their roles."""
    with open_store(load_config()) as store:
        lines = [f"{account.name}\t{account.role}" for account in accounts.list_accounts(store)]
    print("\n".join(lines) or "There are no logins. Add one with `opinion user add NAME`.")


@app.command()
def password(name: str) -> None:
    """Set a new password, which ends that login's sessions and revokes its token."""
    with open_store(load_config()) as store:
        accounts.set_password(store, name, _ask_password())
    print(f"Changed the password of {name}.")


@app.command()
def role(name: str, role: Annotated[Role, typer.Argument(case_sensitive=False)]) -> None:
    """Change a login's role."""
    with open_store(load_config()) as store:
        accounts.set_role(store, name, role)
    print(f"{name} is now {role}.")


@app.command()
def token(name: str) -> None:
    """Print a new API token, in place of that login's old one."""
    with open_store(load_config()) as store:
        print(accounts.new_token(store, name))


@app.command()
def remove(name: str) -> None:
    """Remove a login."""
    with open_store(load_config()) as store:
        accounts.remove_account(store, name)
    print(f"Removed {name}.")


def _ask_password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
