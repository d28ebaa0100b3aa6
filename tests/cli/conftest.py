import io
import sys

import pytest

from spacy_dygie.cli import main


@pytest.fixture
def dygie(monkeypatch, capsys, tmp_path):
    """Runs the command in `tmp_path`. Returns its output, and any errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["dygie", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit_:
            main()
        output, errors = capsys.readouterr()
        return output, exit_.value.code and f"{errors}{exit_.value.code}"

    return call
