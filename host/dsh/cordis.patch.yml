# The gate's row sets nothing, so that a profile's own `- {id: hitl, config: …}` starts from the defaults.
- insert:
    - id: hitl
      name: dsh-hitl-rs
    - id: hitl-conflict-check
      name: dsh-hitl-rs/conflict-check
