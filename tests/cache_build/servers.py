"""Servers on loopback: the real Oxigraph and MediaWiki, and a go-between that adds faults."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_plus, urlsplit

from tests.support import require

MEDIAWIKI = Path("/usr/share/mediawiki")

# Debian has neither Wikibase nor Disambiguator, so a comment in a page sets their properties.
SETTINGS = r"""
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgCacheDirectory = __DIR__;
$wgJobRunRate = 0;
$wgHooks['ParserBeforeInternalParse'][] = function ($parser, &$text) {
    preg_match_all('/<!--prop (\w+)=(\w*)-->/', $text, $found, PREG_SET_ORDER);
    foreach ($found as $one) $parser->getOutput()->setPageProperty($one[1], $one[2]);
};
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, **options):
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        for _ in range(600):
            assert server.poll() is None, f"{command[0]} stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield
    finally:
        server.kill()
        server.wait()


@contextmanager
def oxigraph(folder, *files):
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph")
    require(program, "needs the package oxigraph")
    subprocess.run([program, "load", "--location", folder, "--file", *files], check=True, capture_output=True)
    port = free_port()
    with serving([program, "serve-read-only", "--location", folder, "--bind", f"127.0.0.1:{port}"], port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def mediawiki(folder, dump):
    require(shutil.which("php") and MEDIAWIKI.is_dir(), "needs Debian's mediawiki, php-cli and php-sqlite3")
    settings, port = folder / "LocalSettings.php", free_port()
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, check=True, capture_output=True, env=environment)

    where = ["--dbpath", folder, "--confpath", folder, "--server", f"http://127.0.0.1:{port}"]
    maintain(
        "install.php", "--dbtype=sqlite", *where, "--scriptpath=", "--pass=test-only-pass", "Test", "Admin"
    )
    settings.write_text(settings.read_text() + SETTINGS)
    maintain("importDump.php", dump)
    maintain("runJobs.php")
    with serving(["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], port, env=environment):
        yield f"http://127.0.0.1:{port}/api.php"


class GoBetween(BaseHTTPRequestHandler):
    """Passes each request to the real server, unless `server.fault(handler)` answers it and returns True."""

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.asked = unquote_plus(self.path + self.body.decode())
        self.server.requests.append(self)
        if not self.server.fault(self):
            self.reply(*self.forward())

    do_POST = do_GET

    def forward(self):
        real = urlsplit(self.server.real)
        connection = HTTPConnection(real.netloc)
        headers = {name: self.headers[name] for name in ("Accept", "Content-Type") if name in self.headers}
        connection.request(self.command, f"{real.path}?{urlsplit(self.path).query}", self.body, headers)
        with connection.getresponse() as answer:
            kept = {
                name: value for name, value in answer.getheaders() if name in ("Content-Type", "Retry-After")
            }
            return answer.status, answer.read(), kept

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return True

    def log_message(self, *_):
        pass


@contextmanager
def go_between(real):
    with ThreadingHTTPServer(("127.0.0.1", 0), GoBetween) as server:
        server.real, server.requests, server.fault = real, [], lambda request: False
        server.url = f"http://127.0.0.1:{server.server_port}/here"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
