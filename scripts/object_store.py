"""A throwaway S3 server on loopback, for the tests and `soak.py`. It needs SeaweedFS's `weed`, from conda-forge.

Use it only in a network namespace with nothing but loopback, where a slip in the endpoint can reach no real service.
"""

import shutil
import socket
import subprocess
import tempfile
from http.client import HTTPConnection

from nodes import free_port, kill_tree, wait_until

BUCKET = "runs"
KEY = "test-key"
SECRET = "test-secret"


class ObjectStore:
    def __init__(self):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "this needs a network of loopback alone"
        self._folder = tempfile.mkdtemp(prefix="store-")
        self._server = None
        self._ports = {
            f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        }
        self.environment = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self._ports['s3.port']}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        """Start the server. After a `kill`, it has the same data and ports."""
        command = [shutil.which("weed"), "server", "-s3", f"-dir={self._folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
        command += ["-master.volumeSizeLimitMB=64", "-volume.max=20", "-master.telemetry=false", "-s3.port.iceberg=0"]
        command += [f"-{name}={port}" for name, port in self._ports.items()]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._server = subprocess.Popen(command, env=self.environment, cwd=self._folder, **quiet)
        wait_until(self._answers, "the S3 server")

    def kill(self):
        kill_tree(self._server.pid)
        self._server.wait()

    def make_bucket(self):
        self._client().create_dir(BUCKET)

    def is_readable(self):
        """Return whether an object can be written and read. A restarted server answers some seconds before that."""
        try:
            with self._client().open_output_stream(f"{BUCKET}/ready") as file:
                file.write(b"yes" * 1000)
            return self._client().open_input_file(f"{BUCKET}/ready").read(3) == b"yes"
        except OSError:
            return False

    def _client(self):
        from pyarrow.fs import S3FileSystem

        options = {"endpoint_override": self.environment["AWS_ENDPOINT_URL"], "region": "us-east-1"}
        return S3FileSystem(access_key=KEY, secret_key=SECRET, allow_bucket_creation=True, **options)

    def _answers(self):
        connection = HTTPConnection("127.0.0.1", self._ports["s3.port"], timeout=5)
        try:
            connection.request("GET", "/status")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()
