# Bash completion for ksweep, from 'ksweep completion'. Where it offers nothing, Bash offers files.

_ksweep() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local switches= valued= choices=
    case ${COMP_WORDS[1]} in
@FLAGS@    esac
    if ((COMP_CWORD == 1)); then
        choices='@COMMANDS@ --help --version'
    elif [[ $before == --backend ]]; then
        choices='@BACKENDS@'
    elif [[ $before == --device ]]; then
        choices='all gpu cpu'
    elif [[ $word == -* && " $valued " != *" $before "* ]]; then
        choices="$switches $valued --help"
    fi
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _ksweep ksweep
