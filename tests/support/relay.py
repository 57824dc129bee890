"""A TCP relay on loopback that makes a server seem far away."""

import socket
import socketserver
import threading
import time
from contextlib import suppress


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            threading.Thread(target=self._copy, args=(self.request, far), daemon=True).start()
            self._copy(far, self.request)

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                time.sleep(self.server.delay)
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    """`delay` is added in each direction."""

    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Link)
        self.target, self.delay, self.port = target, 0, self.server_address[1]
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
