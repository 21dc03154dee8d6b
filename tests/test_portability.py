"""What Windows and macOS do differently, acted out on whichever system runs the tests."""

import ast
import errno
import mimetypes
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

import astragal
from astragal import cli
from astragal.exchange.formats import file_name
from astragal.table import Database, Table, backups
from astragal.web import addresses
from astragal.web.app import create_app
from tests.toy_game.table import ToyTable

SOURCE = Path(astragal.__file__).parent


def in_the_systems_encoding(call):
    name, given = ast.unparse(call.func), {each.arg for each in call.keywords}
    modes = [each.value for each in call.args if isinstance(each, ast.Constant)]
    opens = name in ("open", "os.fdopen") or (name.endswith(".open") and "path" in name.lower())
    text = (
        name.endswith((".read_text", ".write_text"))
        or (opens and not any("b" in str(mode) for mode in modes))
        or (name.startswith("subprocess.") and given & {"text", "errors", "universal_newlines"})
    )
    return bool(text) and "encoding" not in given


def test_no_text_is_read_or_written_in_the_systems_encoding():
    calls = [
        (f"{path.relative_to(SOURCE)}:{node.lineno}", node)
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    ]
    assert [place for place, call in calls if in_the_systems_encoding(call)] == []


def test_static_files_keep_their_types_whatever_the_registry_says(tmp_path, monkeypatch):
    files = {path.suffix: path for path in (SOURCE / "web/static").rglob("*.*")}
    mimetypes.init()
    for suffix in files:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client, types = TestClient(create_app(Table(Database(tmp_path / "db")))), {}
    for suffix, path in files.items():
        answer = client.get(f"/{path.relative_to(SOURCE / 'web').as_posix()}")
        types[suffix] = answer.headers["Content-Type"].partition(";")[0]
    assert (types[".js"], types[".css"]) == ("text/javascript", "text/css")
    assert "text/plain" not in types.values()


@pytest.mark.parametrize(
    "virtual",
    [
        "VirtualBox Host-Only Ethernet Adapter",
        "Hyper-V Virtual Ethernet Adapter",
        "VMware Virtual Ethernet Adapter for VMnet8",
        "TAP-Windows Adapter V9",
        "WireGuard Tunnel",
        "bridge100",
        "utun3",
    ],
)
def test_phones_are_sent_to_the_wifi_before_a_virtual_adapter(virtual, monkeypatch):
    found = {virtual: "192.168.56.1", "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.7"}
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.reachable_at("0.0.0.0") == ["10.0.0.7", "192.168.56.1"]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("Con", "astragal-con.json"),
        ("COM1", "astragal-com1.json"),
        ("Conall", "conall.json"),
        ('A: "b"?', "a-b.json"),
        ("\U00020000" * 80, "\U00020000" * 50 + ".json"),
    ],
    ids=range(5),
)
def test_an_export_has_a_name_that_any_disk_takes(name, saved):
    assert file_name(name, extension="json") == saved


def test_an_old_backup_that_another_program_holds_open_goes_next_time(tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "KEPT", 1)
    toy, unlink, held = ToyTable(where=tmp_path / "db"), Path.unlink, []

    def unlink_unless_held(path, **how):
        if path in held:
            raise PermissionError(errno.EACCES, "It is being used by another process")
        unlink(path, **how)

    def back_up(day):
        toy.table.clock = lambda: datetime(2030, 1, 1, tzinfo=UTC) + timedelta(day)
        backups.keep_a_copy(toy.table, toy.gm.campaign, backups.SESSION_END)
        return [each.path for each in backups.backups_of(toy.table, toy.gm.campaign)]

    monkeypatch.setattr(Path, "unlink", unlink_unless_held)
    held += back_up(0)
    assert len(back_up(1)) == 2
    held.clear()
    assert len(back_up(2)) == 1


def test_a_closed_pipe_on_windows_is_quiet_but_another_error_is_not(monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(cli.streams, "discard", lambda: None)
    monkeypatch.setattr(cli.streams, "flush", fail)
    monkeypatch.setattr(cli, "_run", lambda _: 0)
    monkeypatch.setattr(sys, "platform", "win32")
    error = OSError(errno.EINVAL, "Invalid argument")
    assert cli.main([]) == cli.PIPE_CLOSED
    error = OSError(errno.EINVAL, "Invalid argument", "what?.json")
    with pytest.raises(OSError, match="what"):
        cli.main([])
