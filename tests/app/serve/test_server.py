"""What `view --serve` prints, whom it admits, and how it ends."""

import http.client
import json
import re
import signal
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import websocket
from conftest import BUILD, Served, until


def ask(served, path, method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", served.port, timeout=60)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path.replace("TOKEN", served.token), body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def connect(served, token=None, **options):
    address = (
        f"ws://127.0.0.1:{served.port}/window?token={served.token if token is None else token}"
    )
    return websocket.create_connection(address, timeout=60, **options)


def news(page, name):
    while True:
        message = page.recv()
        if isinstance(message, bytes):
            page.send('["drawn"]')
        elif name in json.loads(message):
            return json.loads(message)


def test_it_prints_its_address_and_the_tunnel_and_listens_on_loopback_only(program):
    port = program.port
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{48}", program.address)
    assert re.fullmatch(rf"ssh -N -L {port}:127\.0\.0\.1:{port} \S+", program.printed[2])
    rows = [row.split() for path in Path("/proc/net").glob("tcp*") for row in path.open()]
    listening = [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
    assert listening == [f"0100007F:{port:04X}"]
    for part in ("cmdline", "environ"):
        assert (
            program.token.encode() not in Path(f"/proc/{program.process.pid}/{part}").read_bytes()
        )


def test_every_request_needs_the_token(program):
    wrong = ("", "?token=", f"?token={program.token[:-1]}", f"?token={'0' * 48}", "?token=TOKEN0")
    for query in wrong:
        for method, path in (("GET", "/"), ("GET", "/saved/0"), ("POST", "/upload"), ("PUT", "/x")):
            assert ask(program, path + query, method)[0] == 403
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        connect(program, token="0" * 48)
    status, page = ask(program, "/?token=TOKEN")
    assert status == 200 and len(page) < 16_000
    assert not re.search(r"https?://|<script src", page)
    assert ask(program, "/saved/0?token=TOKEN")[0] == 404
    assert ask(program, "/../../etc/passwd?token=TOKEN")[0] == 404
    assert ask(program, "/?token=TOKEN", "POST", b"body")[0] == 405


def test_another_origin_is_refused_and_a_proxys_is_not(program):
    own = f"127.0.0.1:{program.port}"
    for origin in ("http://site.invalid", "null", "http://127.0.0.1:1", f"http://{own}.invalid"):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            connect(program, origin=origin)
        assert ask(program, "/upload?token=TOKEN&name=a", "POST", b"a", Origin=origin)[0] == 403
    page = connect(program, origin="https://hub.invalid", header=["X-Forwarded-Host: hub.invalid"])
    assert news(page, "visit")["visit"] == 1


def test_an_upload_chooses_no_path_and_has_a_limit(program):
    for name in ("..%2Fout.png", "%2Ftmp%2Fout.png", "..", "", "a%00b"):
        assert ask(program, f"/upload?token=TOKEN&name={name}", "POST", b"a")[0] == 400
    path = "/upload?token=TOKEN&name=a.png"
    status, reason = ask(program, path, "POST", Content_Length=str(2**31 + 1))
    assert status == 413 and "at most 2 GiB" in reason
    assert ask(program, path, "POST", Transfer_Encoding="chunked")[0] == 400
    assert ask(program, path, "POST", b"bytes") == (200, "0")
    (stored,) = (path for path in (program.folder / "tmp").rglob("*") if path.is_file())
    assert (stored.name, stored.read_bytes()) == ("a.png", b"bytes")
    assert stored.parents[1].stat().st_mode & 0o077 == 0


def test_a_bad_or_a_long_message_ends_only_its_connection(program):
    page = connect(program)
    page.send('["resize", 9000, 9000, 1]')
    assert "9000 is not from 1 to 8192" in news(page, "ended")["reason"]
    page = connect(program)
    with pytest.raises((websocket.WebSocketConnectionClosedException, OSError, ValueError)):
        page.send(json.dumps(["text", "a" * 65536]))
        news(page, "nothing")
    assert news(connect(program), "visit")["visit"] == 3


def test_an_idle_page_is_sent_nothing(window):
    page = connect(window)
    window.rest()
    page.settimeout(1)
    with pytest.raises(websocket.WebSocketTimeoutException):
        news(page, "nothing")
    frames = window["frames"]
    page.settimeout(2)
    with pytest.raises(websocket.WebSocketTimeoutException):
        page.recv()
    assert window["frames"] == frames


def test_ctrl_c_stores_the_settings_and_removes_the_uploads_though_a_page_hangs(program):
    picture = b"P5 2 2 255 abcd"
    assert ask(program, "/upload?token=TOKEN&name=dropped.pgm", "POST", picture) == (200, "0")
    page = connect(program)
    page.send('["open", 0, 7]')
    until(lambda: news(page, "title")["title"] == "dropped.pgm – Kernelscope")
    program.process.send_signal(signal.SIGINT)
    assert program.process.wait(60) == 0
    assert news(page, "ended")["ended"] == "closed"
    assert not list((program.folder / "tmp").iterdir())
    (settings,) = (program.folder / "config").rglob("*.json")
    assert json.loads(settings.read_text())["recent"] == []


def test_the_port_is_optional_and_never_shared(program, tmp_path):
    def run(*words):
        done = subprocess.run(
            [BUILD / "kernelscope", *words], capture_output=True, text=True, check=False
        )
        return done.returncode, done.stderr

    status, said = run("view", "--size", "64x48", "--serve", str(program.port))
    assert status == 1 and f"cannot listen on port {program.port} (Address already in use)" in said
    assert run("view", "--serve", "65536")[0] == 2
    assert run("view", "--serve", "--screenshot", str(tmp_path / "a.png"))[0] == 2
    (tmp_path / "a.pgm").write_bytes(b"P5 2 2 255 abcd")
    with Served(tmp_path, BUILD / "kernelscope", "--serve", "a.pgm") as second:
        assert second.token != program.token
        page = connect(second)
        until(lambda: news(page, "title")["title"] == "a.pgm – Kernelscope")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Served(tmp_path, BUILD / "kernelscope", "a.pgm", "--serve", str(port)) as third:
        assert third.port == port
