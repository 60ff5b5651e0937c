tools:
  test_sampling:
    description: Returns what the client's model says to a text.
    effect: read
    input:
      prompt: string, The text for the model

  test_elicitation:
    description: Returns the user's name and address, asked for with a given message.
    effect: read
    input:
      message: string, What to show the user
    asks:
      account:
        message: Who are you?
        fields:
          username: string, Your user name
          email: string, Your email address

  test_elicitation_sep1034_defaults:
    description: Returns the answer to a form whose fields all have defaults.
    effect: read
    asks:
      profile:
        message: Please review your profile.
        fields:
          name: { type: string, default: John Doe }
          age: { type: integer, default: 30 }
          score: { type: number, default: 95.5 }
          status: { enum: [active, inactive, pending], default: active }
          verified: { type: boolean, default: true }

  test_elicitation_sep1330_enums:
    description: Returns the answer to a form with every kind of choice.
    effect: read

  test_missing_capability:
    description: Needs sampling, so it fails for a client that lacks it.
    effect: read

  test_streaming_elicitation:
    description: Reports progress before it asks the user a question.
    effect: read
    asks:
      confirm:
        message: Please confirm
        fields:
          ok: boolean, Whether to go on

  test_input_required_result_elicitation:
    description: Greets the user by the name that they give.
    effect: read
    asks:
      user_name:
        message: What is your name?
        fields:
          name: string, Your name

  test_input_required_result_sampling:
    description: Returns the capital of France, as the client's model has it.
    effect: read

  test_input_required_result_list_roots:
    description: Returns the URIs of the client's roots.
    effect: read

  test_input_required_result_request_state:
    description: Answers in a second round, which signed state leads to.
    effect: read
    asks:
      confirm:
        message: Please confirm
        fields:
          ok: boolean, Whether to go on

  test_input_required_result_tampered_state:
    description: Asks one question, so that a client has signed state to alter.
    effect: read
    asks:
      confirm:
        message: Please confirm
        fields:
          ok: boolean, Whether to go on

  test_input_required_result_multiple_inputs:
    description: Returns a name, a greeting and roots, all asked for in one round.
    effect: read
    asks:
      user_name:
        message: What is your name?
        fields:
          name: string, Your name

  test_input_required_result_multi_round:
    description: Returns a name and a colour, asked for in two rounds.
    effect: read
    asks:
      step1:
        message: What is your name?
        fields:
          name: string, Your name
      step2:
        message: What is your favorite color?
        fields:
          color: string, A color

  test_input_required_result_capabilities:
    description: Asks only for the kinds of input that the client declared.
    effect: read
    asks:
      user_name:
        message: What is your name?
        fields:
          name: string, Your name
