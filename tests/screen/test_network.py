from tests.networks import traces
from tests.screen.test_views import leave


def test_a_network_shows_its_samples_and_its_automaton(project, open_ui):
    project.write({"t": traces()}).hotline("rnn", "extract", "--traces", "t", "--clusters", "4")
    ui = open_ui(project, size=(100, 30))
    ui.wait("30 failed", ":  not", "sample 10  label", "the not good")
    ui.press("Tab", "j")
    ui.wait("sample 10  label", without="sample 0  label")
    ui.press("3")
    ui.wait("The automaton around state:", "Led into by:  not", "with probability")
    ui.press("j", "s", "o", "2", "a", "4", "5", "1", "x", "e", "d", "p", "Escape")
    leave(ui)
