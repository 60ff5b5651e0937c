tools:
  test_tool_with_progress:
    description: Reports its progress three times before it answers.
    effect: read

  test_tool_with_logging:
    description: Answers after three messages about how it is going.
    effect: read

  test_logging_tool:
    description: Answers after one message, which only clients that ask for logs get.
    effect: read

  test_trigger_tool_change:
    description: Lets listening clients hear that the list of tools changed.
    effect: read

  test_trigger_prompt_change:
    description: Lets listening clients hear that the other list changed.
    effect: read
