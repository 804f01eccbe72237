#!/bin/sh
# Installs, upgrades or removes the Redoubt agent. Run it with --help for the options.
# Nothing happens before the last line, so a download that was cut short does nothing.
set -eu

usage() {
  cat <<'TEXT'
Usage: install.sh --server URL --key SECRET [options]    install, or replace the options
       install.sh [options]                              upgrade, keeping the options
       install.sh --uninstall [--prefix DIR]

For the agent:
  --server URL        the console's address
  --key SECRET        an enrolment key (or --key-file FILE, or REDOUBT_AGENT_KEY); never stored
  --customer NAME     with a provider's key: the name or id of the customer that owns this host
  --tag TAG           a tag to give this host; repeat for more
  --watch DIR         a folder to watch; repeat for more (default: the organization's folders)
  --allow-isolation   let the console cut this host off from the network
  --allow-upgrade     let the console replace this agent with the version that the server offers
  --upgrade-timeout SECONDS
                      how long a new version has to start and pass a drill (default: 600)
  --allow-plain-http  accept an http:// address that is not on this host
  --ca-file FILE      the private authority of the server's certificate
  --proxy URL         an HTTP proxy

For the installation:
  --prefix DIR        where to install (default: /opt/redoubt-agent for root, else ~/.redoubt)
  --from URL          where to download from (default: /downloads at the server)
  --foreground        run the agent in this terminal, and set up no service
  --no-service        run it in the background, and set up no service
  --unit-dir DIR      where to put the systemd unit (default: /etc/systemd/system)
  --force             install even if the agent is current
  --check             change nothing, and exit with 2 if something would be changed
TEXT
}

SERVICE=redoubt-agent.service
ROOT_PREFIX=/opt/redoubt-agent
WOULD_CHANGE=2
NEWLINE='
'

say() { printf '%s\n' "$*"; }
fail() {
  say "$*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" -eq 0 ]; }
quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# The service starts in another folder, and a shell leaves ~ alone after an equals sign.
absolute() {
  case $1 in
    /*) say "$1" ;;
    \~ | \~/*) say "$HOME${1#\~}" ;;
    *) say "$PWD/$1" ;;
  esac
}

read_arguments() {
  server='' from='' prefix='' unit_dir='' ca_file='' options='' start=auto action=install
  key=${REDOUBT_AGENT_KEY:-} key_file='' placement='' force=false check=false
  while [ $# -gt 0 ]; do
    name=$1
    shift
    case $name in
      --*=*)
        set -- "${name#*=}" "$@"
        name=${name%%=*}
        ;;
    esac
    case $name in
      --help | -h) usage && exit ;;
      --uninstall) action=uninstall ;;
      --foreground) start=foreground ;;
      --no-service) start=background ;;
      --force) force=true ;;
      --check) check=true ;;
      --allow-isolation | --allow-upgrade | --allow-plain-http) options=$options$name$NEWLINE ;;
      --server | --key | --key-file | --customer | --tag | --watch | --upgrade-timeout | --ca-file | \
        --proxy | --prefix | --from | --unit-dir)
        [ -n "${1:-}" ] || fail "$name needs a value."
        case $1 in *"$NEWLINE"*) fail "The value of $name must be on one line." ;; esac
        take_value "$name" "$1"
        shift
        ;;
      *) fail "Unknown option $name. Run this with --help." ;;
    esac
  done
}

take_value() {
  case $1 in
    --server) server=$2 options=$options$1=$2$NEWLINE ;;
    --proxy | --upgrade-timeout) options=$options$1=$2$NEWLINE ;;
    # These belong to the enrolment, so they are not saved with the options.
    --customer | --tag) placement=$placement$1=$2$NEWLINE ;;
    --watch) options=$options$1=$(absolute "$2")$NEWLINE ;;
    --key) key=$2 ;;
    --key-file) key_file=$2 ;;
    --ca-file) ca_file=$(absolute "$2") ;;
    --prefix) prefix=$(absolute "${2%/}") ;;
    --from) from=${2%/} ;;
    --unit-dir) unit_dir=$(absolute "$2") ;;
  esac
}

# Every path has our name in it, so a shared prefix such as /usr/local is safe.
lay_out() {
  if [ -z "$prefix" ]; then
    if is_root; then prefix=$ROOT_PREFIX; else prefix=$HOME/.redoubt; fi
  fi
  agent=$prefix/bin/redoubt-agent
  # It holds a folder for each version. An agent that upgrades itself moves this link.
  lib=$prefix/lib/redoubt-agent
  current=$lib/current
  etc=$prefix/etc/redoubt-agent
  log=$prefix/var/redoubt-agent.log
  case $prefix in
    # In these two it is where the agent looks by itself.
    "$ROOT_PREFIX") state=/var/lib/redoubt-agent ;;
    */.redoubt) state=$prefix/agent ;;
    *) state=$prefix/var/redoubt-agent ;;
  esac
  unit=$(saved unit)
}

saved() { cat "$etc/$1" 2>/dev/null || true; }
save() { (umask 077 && printf '%s\n' "$2" >"$etc/$1"); }
option() { printf %s "$options" | sed -n "s/^$1=//p" | tail -n 1; }

# Without repeats, and with only the last value of an option that takes just one.
options_to_save() {
  printf %s "$options${ca_file:+--ca-file=$etc/authority.pem}" | awk -F= '
    NF { key = $1 ~ /^--(server|proxy|ca-file|upgrade-timeout)$/ ? $1 : $0
         if (!(key in line)) order[++count] = key
         line[key] = $0 }
    END { for (n = 1; n <= count; n++) print line[order[n]] }'
}

# A service would not otherwise see the proxy that enrolment went through.
proxy_variables() { env | grep -iE '^(https?|no)_proxy=' | sort || true; }

# Naming the server starts afresh. Otherwise what is given adds to what was saved.
settle_options() {
  if [ -z "$server" ]; then
    [ -f "$etc/options" ] || fail "Nothing is installed in $prefix. Give --server and --key."
    options=$(saved options)$NEWLINE$options
    from=${from:-$(saved source)}
  fi
  case $server in *://*) ;; ?*) fail "Give --server with https:// in front." ;; esac
  server=${server%/}
  from=${from:-${server%/api}/downloads}
  case $options:$from in
    *--allow-plain-http* | *:https://*) ;;
    *) say "$from/" | grep -Eq '^http://(localhost|127(\.[0-9]+){3}|\[::1\])(:[0-9]+)?/' ||
      fail "$from is not HTTPS, so the download could be replaced on the way. Use https://, or add --allow-plain-http on a network that you trust." ;;
  esac
  [ -z "$ca_file" ] || [ -r "$ca_file" ] || fail "Cannot read $ca_file. Check --ca-file."
}

choose_start() {
  [ "$start" = auto ] || return 0
  if [ -n "$unit_dir$unit" ] || { is_root && [ -d /run/systemd/system ]; }; then
    start=service
    unit_dir=${unit_dir:-$(dirname "${unit:-/etc/systemd/system/$SERVICE}")}
    case $prefix in *[\"\'\\%\$]*) fail "systemd cannot start a program in $prefix. Choose another --prefix." ;; esac
    if [ -e "$unit_dir/$SERVICE" ] && [ "$unit_dir/$SERVICE" != "$unit" ]; then
      fail "$unit_dir/$SERVICE belongs to another installation. Remove that one, or add --no-service."
    fi
  else
    start=background
  fi
}

# Windows exports a certificate in binary, which the agent reads and curl does not.
as_pem() {
  if grep -q 'BEGIN CERTIFICATE' "$1"; then cat "$1" && return; fi
  say '-----BEGIN CERTIFICATE-----' && base64 <"$1" && say '-----END CERTIFICATE-----'
}

# fetch NAME FOLDER
fetch() {
  authority=${ca_file:-$(option --ca-file)} proxy=$(option --proxy)
  if [ -n "$authority" ]; then
    as_pem "$authority" >"$scratch/authority.pem"
    authority=$scratch/authority.pem
  fi
  if has curl; then
    curl -fsSL --proto-redir '=https' ${authority:+--cacert "$authority"} \
      ${proxy:+--proxy "$proxy"} -o "$2/$1" "$from/$1"
  elif has wget; then
    wget -q ${authority:+--ca-certificate "$authority"} \
      ${proxy:+-e "https_proxy=$proxy" -e "http_proxy=$proxy"} -O "$2/$1" "$from/$1"
  else
    fail "Install curl or wget first."
  fi || fail "Cannot download $from/$1. Nothing was changed."
}

clean_up() {
  rm -rf "$scratch" ${work:+"$work"}
  # A first installation that fails leaves no empty folders.
  if $made_lib; then rmdir "$prefix/lib" 2>/dev/null || true; fi
  if $made_prefix; then rmdir "$prefix" 2>/dev/null || true; fi
}

# Nothing under the prefix is touched until it is known that something has to change.
fetch_offer() {
  work='' made_lib=false made_prefix=false
  scratch=$(mktemp -d) || fail "Cannot make a temporary folder. Check TMPDIR."
  trap clean_up EXIT
  trap 'exit 1' INT TERM HUP
  # As Node names them, and so the archives.
  case $(uname -m) in
    x86_64) architecture=x64 ;;
    aarch64) architecture=arm64 ;;
    armv7l) architecture=arm ;;
    ppc64le) architecture=ppc64 ;;
    *) architecture=$(uname -m) ;;
  esac
  fetch SHA256SUMS "$scratch"
}

# Succeeds if there is an archive for the architecture.
find_archive() {
  line=$(tr -d '\r' <"$scratch/SHA256SUMS" |
    grep -E "^[0-9a-f]{64} [ *]redoubt-agent-[0-9A-Za-z.-]+-linux-$1\.tar\.gz\$" | tail -n 1)
  file=${line##*[ *]}
  version=${file#redoubt-agent-}
  version=${version%-linux-*}
  [ -n "$line" ]
}

# Succeeds if there is an archive for the architecture, and the agent in it runs on this host.
unpack() {
  find_archive "$1" || return 1
  say "Downloading $file"
  fetch "$file" "$work"
  sum=$(sha256sum <"$work/$file")
  [ "${sum%% *}" = "${line%% *}" ] ||
    fail "The SHA-256 of $file is ${sum%% *}, not ${line%% *}. Nothing was changed."
  rm -rf "$new"
  mkdir "$new" && tar -xzf "$work/$file" -C "$new" || fail "Cannot unpack $file. Nothing was changed."
  node=$new/node/node
  if [ ! -f "$node" ]; then
    has node && mkdir -p "$new/node" && ln -s "$(absolute "$(command -v node)")" "$node" || return 1
  fi
  "$node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null || return 1
  version=$("$node" "$new/agent/redoubt-agent.cjs" --version)
}

download() {
  for tool in tar gzip sha256sum; do has "$tool" || fail "Install $tool first."; done
  [ -d "$prefix" ] || made_prefix=true
  [ -d "$prefix/lib" ] || made_lib=true
  mkdir -p "$prefix/lib" && work=$(mktemp -d "$lib.XXXXXX") ||
    fail "Cannot write to $prefix. Run this as root, or give another --prefix."
  new=$work/new
  unpack "$architecture" || unpack any ||
    fail "$from has no agent that runs on this host ($architecture). Install Node 20 or newer, and run this again."
}

stop_agent() {
  if [ -n "$unit" ]; then systemctl stop "$SERVICE"; fi
  if [ -x "$agent" ]; then "$agent" stop --state-dir "$state" >/dev/null; fi
}

# enrol FOLDER [--check]: the agent in that folder checks every option, and enrols.
enrol() {
  folder=$1
  shift
  set -- enroll --state-dir "$state" "$@"
  while IFS= read -r each; do
    case $each in '' | \#* | --allow-isolation | --allow-upgrade) ;; *) set -- "$@" "$each" ;; esac
  done <<TEXT
$options
$placement
TEXT
  REDOUBT_AGENT_KEY=$key "$folder/node/node" "$folder/agent/redoubt-agent.cjs" "$@" \
    ${ca_file:+--ca-file "$ca_file"} ${key_file:+--key-file "$key_file"}
}

# Succeeds if the enrolment would stay as it is, and exits if it would be refused.
check_enrolment() {
  status=0
  enrol "$1" --check >/dev/null || status=$?
  [ "$status" -eq 0 ] || [ "$status" -eq "$WOULD_CHANGE" ] || fail "The installation was left as it was."
  return "$status"
}

is_running() { "$agent" status --state-dir "$state" >/dev/null 2>&1; }

# The version on offer is installed, with these options, and is set up to start in this way.
is_current() {
  ! $force && [ -d "$current" ] && [ -x "$agent-start" ] || return 1
  find_archive "$architecture" || find_archive any || return 1
  [ "$("$agent" --version 2>/dev/null)" = "$version" ] &&
    [ "$(options_to_save | sort)" = "$(saved options | grep . | sort)" ] &&
    [ "$from" = "$(saved source)" ] &&
    [ "$start" = "$(saved start)" ] &&
    { [ -z "$server" ] || [ "$(proxy_variables)" = "$(saved environment)" ]; } &&
    { [ -z "$ca_file" ] || [ "$(sha256sum <"$ca_file")" = "$(saved authority.pem | sha256sum)" ]; } &&
    { [ "$start" != service ] || { [ "$unit" = "$unit_dir/$SERVICE" ] && [ -f "$unit" ]; }; } &&
    check_enrolment "$current"
}

stop_if_checking() {
  $check || return 0
  say "$1"
  exit "$WOULD_CHANGE"
}

write_program() {
  printf '#!/bin/sh\n%s\n' "$2" >"$1.new"
  chmod 755 "$1.new"
  mv "$1.new" "$1"
}

put_in_place() {
  mkdir "$work/lib"
  mv "$new" "$work/lib/$version"
  ln -s "$version" "$work/lib/current"
  [ ! -d "$lib" ] || mv "$lib" "$work/old"
  mv "$work/lib" "$lib"
  mkdir -p "$prefix/bin" "$etc"

  if [ -n "$ca_file" ]; then
    cp "$ca_file" "$work/authority" && mv "$work/authority" "$etc/authority.pem"
  fi
  save options "$(options_to_save)"
  save source "$from"
  save start "$start"
  if [ -n "$server" ]; then save environment "$(proxy_variables)"; fi

  write_program "$agent" "exec $(quoted "$current/node/node") $(quoted "$current/agent/redoubt-agent.cjs") \"\$@\""
  write_program "$agent-setup" "exec sh $(quoted "$current/install.sh") --prefix $(quoted "$prefix") \"\$@\""
  write_program "$agent-start" "# Runs the agent with the saved options, one to a line.
while IFS= read -r each; do
  [ -z \"\$each\" ] || export \"\$each\"
done <$(quoted "$etc/environment")
while IFS= read -r each || [ -n \"\$each\" ]; do
  case \$each in '' | \\#*) ;; *) set -- \"\$@\" \"\$each\" ;; esac
done <$(quoted "$etc/options")
lib=$(quoted "$lib") state=$(quoted "$state")
for each; do
  [ \"\$each\" != --allow-upgrade ] || . \"\$lib/current/agent/supervise.sh\"
done
exec $(quoted "$agent") run --state-dir \"\$state\" \"\$@\""
}

set_up_service() {
  unit=$unit_dir/$SERVICE
  save unit "$unit"
  cat >"$unit" <<TEXT
[Unit]
Description=Redoubt agent
After=network.target remote-fs.target
StartLimitIntervalSec=0

[Service]
ExecStart="$agent-start" --service
Restart=always
RestartSec=2
# The agent exits with 75 to be restarted, and with 77 once it is revoked.
SuccessExitStatus=75
RestartPreventExitStatus=77
TimeoutStopSec=30
OOMScoreAdjust=-500
NoNewPrivileges=yes

[Install]
WantedBy=multi-user.target
TEXT
  systemctl daemon-reload
  systemctl enable --quiet "$SERVICE"
}

remove_service() {
  [ -n "$unit" ] || return 0
  systemctl disable --quiet "$SERVICE" || true
  rm -f "$unit" "$etc/unit"
  systemctl daemon-reload
  unit=''
}

# It has tried its first poll, and has not been told there to stop.
has_started() {
  report=$("$agent" status --json --state-dir "$state" 2>/dev/null) || return 1
  case $report in *'"starting": true'*) return 1 ;; esac
}

start_agent() {
  pid=''
  if [ -n "$unit" ]; then
    systemctl start "$SERVICE"
    output="journalctl -u $SERVICE"
  else
    mkdir -p "$prefix/var"
    # In a session of its own, it outlives the terminal.
    detach=$(command -v setsid || command -v nohup)
    (umask 077 && : >>"$log")
    (cd / && exec "$detach" "$agent-start" </dev/null >>"$log" 2>&1) &
    pid=$! output=$log
  fi
  tries=0
  until has_started; do
    [ -z "$pid" ] || kill -0 "$pid" 2>/dev/null ||
      fail "The agent has exited. The last line of $log is: $(tail -n 1 "$log")"
    [ $((tries += 1)) -le 45 ] || fail "The agent has not started. See $output."
    sleep 1
  done
}

run_agent() {
  clean_up
  unset REDOUBT_AGENT_KEY
  [ "$start" != foreground ] || exec "$agent-start"
  start_agent
  say "The agent is running. For its output, see $output."
  [ "$start" = service ] ||
    say "No service was set up, so after a reboot start it with $(quoted "$agent-start")."
}

install() {
  [ "$(uname -s)" = Linux ] || fail "The agent runs on Linux only."
  settle_options
  choose_start
  fetch_offer
  was_running=false
  if is_running; then was_running=true; fi

  if is_current; then
    if $was_running; then
      say "Agent $version is already installed in $prefix with these options. Nothing was changed."
      return
    fi
    stop_if_checking "Would start agent $version, which is installed in $prefix but not running."
    say "Agent $version is already installed in $prefix with these options. Starting it."
    # An upgrade may be between its two agents.
    stop_agent
    run_agent
    return
  fi
  stop_if_checking "Would install the agent in $prefix."
  download
  if options_to_save | grep -qx -- --allow-upgrade && [ ! -f "$new/agent/supervise.sh" ]; then
    fail "Agent $version is too old for --allow-upgrade. Nothing was changed."
  fi

  # A wrong customer is found out before an agent is stopped or a state folder made.
  [ -z "$placement" ] || check_enrolment "$new" || true
  stop_agent
  if ! enrol "$new"; then
    if $was_running; then start_agent; fi
    fail "The installation was left as it was."
  fi
  put_in_place
  say "Installed agent $version in $prefix. To remove it: $(quoted "$agent-setup") --uninstall"

  if [ "$start" = service ]; then set_up_service; else remove_service; fi
  run_agent
}

uninstall() {
  [ -x "$agent" ] && [ -d "$lib" ] || fail "Nothing is installed in $prefix. Check --prefix."
  stop_if_checking "Would remove the agent from $prefix."
  stop_agent
  if [ -f "$state/agent.json" ]; then
    "$agent" release --state-dir "$state" >/dev/null &&
      "$agent" remove-decoys --state-dir "$state" ||
      fail "The agent is stopped but not removed, as it could not clean up. Put that right, and run this again."
    rm -rf "$state"
  fi
  remove_service
  rm -rf "$lib" "$etc"
  rm -f "$agent" "$agent-start" "$agent-setup" "$log"
  case $prefix in
    */redoubt-agent | */.redoubt) rmdir "$prefix"/* "$prefix" 2>/dev/null || true ;;
  esac
  say "Removed the agent from $prefix. In the console it shows as stopped until it is removed there."
}

main() {
  umask 022
  read_arguments "$@"
  lay_out
  "$action"
}

main "$@"
