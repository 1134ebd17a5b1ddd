"""Runs its arguments on a terminal, with itself as the last one. There it reads a line and counts interrupts."""
import os
import pty
import signal
import sys

if len(sys.argv) == 1:
    # The descriptor gets a byte for each signal, even where Python would merge their handlers.
    received, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for caught in signal.SIGINT, signal.SIGTERM:
        signal.signal(caught, lambda *_: None)
    print("typed", input("name? "), "on a terminal:", os.isatty(0) and os.isatty(1), "and waiting", flush=True)
    signals = os.read(received, 1)
    print("interrupted", flush=True)
    while signal.SIGTERM not in signals:
        signals += os.read(received, 1)
    print("interrupts:", signals.count(signal.SIGINT), "in all", flush=True)
    sys.exit(0)

pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:] + [sys.executable, __file__])
screen = b""


def wait_for(text):
    global screen
    while text not in screen:
        screen += os.read(terminal, 1024)


wait_for(b"name? ")
os.write(terminal, b"web\n")
wait_for(b"and waiting")
os.write(terminal, b"\x03")
wait_for(b"interrupted")
os.kill(pid, signal.SIGTERM)
wait_for(b"in all")
print(screen.decode())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
