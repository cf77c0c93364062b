#!/bin/sh
# with_shared.sh FOLDER COMMAND...: runs the command, or reports a skip when the folder is absent outside CI.
if [ ! -d "$1" ] && [ "${CI:-}" != true ]; then
  echo "skipped: needs $1"
  exit 77
fi
shift
exec "$@"
