# Fails when a C file includes a header from a folder, or of a library, that its own folder may not use.
# This is the table of docs/architecture.md. The longest entry that holds a file applies, and a folder may always
# use itself.
BEGIN {
    may_use["base"] = ""
    may_use["base/os"] = "base Linux"
    may_use["isa"] = "base"
    may_use["frontend"] = "base isa SPIR-V"
    may_use["frontend/ir"] = "base isa frontend/target.h"
    may_use["frontend/builder"] = "base isa frontend/ir"
    may_use["frontend/ptx"] = "base isa frontend/ir frontend/builder frontend/reader.h frontend/frontend.h frontend/target.h"
    may_use["frontend/passes"] = "base isa frontend/ir frontend/target.h"
    may_use["frontend/regalloc"] = "base isa frontend/ir frontend/target.h"
    may_use["sim"] = "base isa"
    may_use["sim/memory"] = "base isa"
    below_host = "base isa frontend sim"
    may_use["host/device"] = below_host
    may_use["host/launch"] = below_host " host/device"
    may_use["host/report"] = below_host " host/device host/launch"
    may_use["host/compare"] = below_host " host/device host/launch host/report SPIR-V"
    may_use["host/debug"] = below_host " host/device host/launch host/report"
    may_use["host/api"] = below_host " host/device SPIR-V"
    may_use["host/api/cuda"] = below_host " host/device host/api/monitor SPIR-V"
    may_use["host/api/simt"] = below_host " host/api/simt.h host/device host/launch host/report"
    may_use["host/api/monitor"] = below_host " host/device host/launch host/report"
    may_use["host/tools"] = below_host " host SPIR-V"
    may_use["viz"] = below_host " host/device host/launch host/report host/debug SDL"

    # A file of frontend/spirv/ may include only those that come before it here.
    split("tools empty_array text_note cooperative module unknown writer prune legalize types image_type reach names " \
          "debug_instr debug_types debug read shader_types source_types limits conform.h repair conform.c validate " \
          "params kernel_params shader_params signature lower reader", spirv_order)
    for (i in spirv_order)
        spirv_ranks[spirv_order[i]] = i + 0
}

# 0 for a file that is not in the list.
function spirv_rank(path) {
    path = substr(path, length("frontend/spirv/") + 1)
    if (!(path in spirv_ranks))
        sub(/[.\/].*/, "", path)
    return path in spirv_ranks ? spirv_ranks[path] : 0
}

function holds(folder, path) {
    return index(path "/", folder "/") == 1
}

FNR == 1 {
    own = ""
    for (folder in may_use)
        if (holds(folder, FILENAME) && length(folder) > length(own))
            own = folder
    if (own == "" && holds("host", FILENAME)) {
        printf "%s: its folder is not in the table of mk/check-includes.awk\n", FILENAME
        failed = 1
    }
}

own != "" && /^# *include/ {
    header = substr($0, match($0, /["<]/))
    if (header ~ /^<SDL/)
        used = "SDL"
    else if (header ~ /^<spirv/)
        used = "SPIR-V"
    else if (header ~ /^<(linux\/|sys\/(prctl|syscall|sysinfo|epoll|eventfd|inotify)\.h)/)
        used = "Linux"
    else if (header ~ /^"[^"]*\//)
        used = substr(header, 2, index(substr(header, 2), "\"") - 1)
    else
        next
    if (holds("frontend/spirv", FILENAME) && holds("frontend/spirv", used) && spirv_rank(used) > spirv_rank(FILENAME)) {
        printf "%s:%d: %s comes later in spirv_order of mk/check-includes.awk\n", FILENAME, FNR, header
        failed = 1
    }
    is_allowed = 0
    for (i = split(own " " may_use[own], allowed); i; i--)
        is_allowed += holds(allowed[i], used)
    if (!is_allowed) {
        printf "%s:%d: %s/ may not include %s; it may use: %s\n", FILENAME, FNR, own, header, may_use[own]
        failed = 1
    }
}

END { exit failed }
