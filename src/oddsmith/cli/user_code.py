"""Runs a user's own Python file and picks out what it defines."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from oddsmith.errors import InputError, NeverEnds, TooLarge
from oddsmith.games.rules import described
from oddsmith.textfiles import read_text


def run_file(path: str) -> dict[str, Any]:
    """The file's globals. It runs as a module, so code under `if __name__ == "__main__"` does not."""
    source = read_text(path)
    module = sys.modules["oddsmith_user_file"] = ModuleType("oddsmith_user_file")
    module.__file__ = path
    if (folder := str(Path(path).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (NeverEnds, TooLarge):
        raise
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}", line=error.lineno, column=error.offset) from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} raised {described(error)}") from None
    return vars(module)


def the_one(path: str, names: dict[str, Any], kinds: tuple[type, ...], usual_name: str) -> Any:
    """The value with the usual name, or else the only one of these kinds."""
    if isinstance(names.get(usual_name), kinds):
        return names[usual_name]
    found = {name: value for name, value in names.items() if isinstance(value, kinds)}
    if len(found) != 1:
        wanted = " or ".join(kind.__name__ for kind in kinds)
        has = f"several ({', '.join(found)})" if found else "none"
        raise InputError(f"{path} must set `{usual_name}` to a {wanted}; it has {has}")
    return found.popitem()[1]
