"""A run's lock, and how it ends when jobs fail."""

import sys
from types import SimpleNamespace

import pytest

from siftlab.planning.session import Session


@pytest.fixture
def session_after(tmp_path, monkeypatch):
    """A run whose failed jobs left these logs; None is a log that was never made."""
    monkeypatch.setattr(sys, "executable", sys.executable)  # a session may quote it
    (tmp_path / "work/logs").mkdir(parents=True)

    def session_after(*texts):
        logs = [tmp_path / f"work/logs/{number}.json" for number in range(len(texts))]
        for log, text in zip(logs, texts, strict=True):
            if text is not None:
                log.write_text(text)
        scheduler = SimpleNamespace(failed=[SimpleNamespace(log=logs)], running=[])
        return Session(str(tmp_path), SimpleNamespace(is_main_process=False, scheduler=scheduler))

    return session_after


def test_a_crashed_or_killed_job_is_not_bad_input(session_after):
    assert session_after('{"error": ["MemoryError"]}', "", None).fail() is None


def test_bad_input_has_its_own_exit_code(session_after):
    with pytest.raises(SystemExit, match="2"):
        session_after("", '{"problems": ["a.jpg: damaged"]}').fail()


def test_a_second_run_on_one_folder_is_refused(session_after, capsys):
    first = session_after()
    first.lock()
    with pytest.raises(SystemExit, match="2"):
        session_after().lock()
    assert "another run" in capsys.readouterr().err
