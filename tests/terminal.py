"""Drives a program in tmux, on a server of its own."""

import shlex
import subprocess
import time


class Terminal:
    def __init__(self, socket, folder, env, size=(80, 24)):
        self.base = ["tmux", "-u", "-f", "/dev/null", "-S", str(socket)]
        self.env = env | {"PS1": "$ "}
        shell = "TERM=xterm-256color exec bash --norc --noediting"
        self.tmux("new", "-d", "-x", size[0], "-y", size[1], "-c", folder, shell)

    def tmux(self, *arguments):
        command = [*self.base, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, check=True
        ).stdout

    def close(self):
        self.tmux("kill-server")

    def start(self, *command):
        """Runs a command, and then prints its status and whether the terminal's modes are back."""
        ending = 'echo "status=$? restored=$([ "$(stty -g)" = "$modes" ] && echo yes)"'
        self.type(f"modes=$(stty -g); {shlex.join(map(str, command))}; {ending}\n")

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", key)
            if key == "Escape":
                time.sleep(0.1)

    def type(self, text):
        self.tmux("send-keys", "-l", text)

    def mouse(self, button, x, y):
        self.type(
            f"\x1b[<{button};{x + 1};{y + 1}M"
            + (f"\x1b[<0;{x + 1};{y + 1}m" if button == 0 else "")
        )

    def screen(self, colours=False):
        return self.tmux("capture-pane", "-p", *["-e"] * colours)

    def wait(self, *texts, without=None, seconds=20):
        deadline = time.monotonic() + seconds
        while True:
            screen = self.screen()
            if all(text in screen for text in texts) and not (without and without in screen):
                return screen
            assert time.monotonic() < deadline, f"{texts} without {without} never showed:\n{screen}"
            time.sleep(0.02)

    def program_id(self):
        shell = self.tmux("display", "-p", "#{pane_pid}").strip()
        with open(f"/proc/{shell}/task/{shell}/children") as children:
            return int(children.read().split()[0])
