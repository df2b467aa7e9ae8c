#compdef hotline
local -a choices
choices=(${(f)"$($words[1] complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a choices || _files
