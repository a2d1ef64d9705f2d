from pathlib import Path
from typing import Annotated

import typer


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write.")] = Path("policy.toml"),
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Write the default policy of `validate`, with a comment on each limit, for you to edit."""
    from rparity.errors import InputError
    from rparity.files import write_whole
    from rparity.validation.policy import default_policy_text

    content = default_policy_text().encode()
    if out.is_dir():
        raise InputError(f"--out {out} is a folder. Give the name of a file, such as {out / 'policy.toml'}.")
    if out.exists() and not force and out.read_bytes() != content:
        raise InputError(f"{out} is already there. Choose another --out, or replace it with --force.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, content)
    print(f"Wrote {out}. Edit it, and give it to `rparity validate` with --policy.")
