# bash completion for simt's programs. Options and names come from the programs themselves.
_simt() {
    local program=$1 word=$2 previous=$3 choices=
    case $previous in
    --gpu) choices=$("$program" --list-gpus 2>/dev/null | awk '{ print $1 }') ;;
    --simd) choices='best portable avx2 avx512' ;;
    --compare) choices='gpu cpu' ;;
    start) choices=$("$program" list 2>/dev/null | awk '{ print $1 }') ;;
    *simt-lab) choices=$("$program" --help | sed -n 's/^\(usage:\)\? *simt-lab \([a-z]\+\).*/\2/p') ;;
    esac
    if [[ $word == -* ]]; then
        choices=$("$program" --help | sed -n 's/^  \(-[A-Za-z_-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _simt simt-run simt-view simt-lab simt-cc
