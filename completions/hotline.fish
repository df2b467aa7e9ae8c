function __hotline_choices
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] complete -- $words[2..] "$typed" 2>/dev/null
end
complete -c hotline -a '(__hotline_choices)'
