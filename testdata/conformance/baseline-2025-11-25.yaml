# The checks that do not apply, each under its reason. Every other check must pass.
server:
  # Toolgate serves tools only: no resources.
  - resources-list
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  # No prompts, and so nothing to complete.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - completion-complete
  # A tool is one HTTP reply, of one media type.
  - tools-call-mixed-content
  # Each reply is one JSON body, so no notification can come before it.
  - logging-set-level
  - tools-call-with-logging
  - tools-call-with-progress
  # The server never asks the client for anything.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # There are no sessions and no event streams.
  - server-sse-polling
  - server-sse-multiple-streams
