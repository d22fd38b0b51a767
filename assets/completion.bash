# shellcheck shell=bash
# Completion for fatou. `fatou --completion` prints this, followed by two functions:
#   _fatou_commands          prints the names of the commands
#   _fatou_options COMMAND   prints --switch or --option=CHOICE|CHOICE for each option, where the
#                            choice / stands for any file

_fatou_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

_fatou_offer_files() {
    compopt -o filenames 2>/dev/null
    _fatou_offer -f -- "$1"
}

_fatou() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command='' option options names=''
    COMPREPLY=()
    if ((COMP_CWORD > 1)) && [[ " $(_fatou_commands) " == *" ${COMP_WORDS[1]} "* ]]; then
        command=${COMP_WORDS[1]}
    fi

    # Bash splits --option=value into three words.
    if [[ $word == = ]]; then
        word=''
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    read -ra options < <(_fatou_options "$command")
    for option in "${options[@]}"; do
        if [[ $option == "$before="* ]]; then
            local choices=${option#*=}
            [[ $choices == *'|/' ]] && _fatou_offer_files "$word"
            choices=${choices%'|/'}
            _fatou_offer -W "${choices//|/ }" -- "$word"
            return
        fi
        names+=" ${option%%=*}"
    done

    if [[ $word == -* ]]; then
        _fatou_offer -W "$names" -- "$word"
    else
        ((COMP_CWORD == 1)) && _fatou_offer -W "$(_fatou_commands)" -- "$word"
        _fatou_offer_files "$word"
    fi
}

complete -F _fatou fatou
