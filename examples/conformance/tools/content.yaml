tools:
  test_simple_text:
    description: Returns one block of plain text.
    effect: read

  test_image_content:
    description: Returns a PNG image of one pixel.
    effect: read

  test_audio_content:
    description: Returns a short WAV clip of silence.
    effect: read

  test_embedded_resource:
    description: Returns a resource embedded in its result.
    effect: read

  test_multiple_content_types:
    description: Returns text, an image and an embedded resource together.
    effect: read

  test_error_handling:
    description: Always fails, with a message that the client may see.
    effect: read

  json_schema_2020_12_tool:
    description: Echoes a contact whose schema uses JSON Schema 2020-12 keywords.
    effect: read
    inputSchema:
      $schema: https://json-schema.org/draft/2020-12/schema
      type: object
      $defs:
        address:
          $anchor: addressDef
          type: object
          properties:
            street: { type: string }
            city: { type: string }
      properties:
        name: { type: string }
        address: { $ref: "#/$defs/address" }
        contactMethod: { type: string, enum: [phone, email] }
        phone: { type: string }
        email: { type: string }
      allOf:
        - anyOf:
            - required: [phone]
            - required: [email]
      if:
        properties:
          contactMethod: { const: phone }
        required: [contactMethod]
      then:
        required: [phone]
      else:
        required: [email]
      additionalProperties: false

  test_custom_header:
    description: Echoes a region, which clients also put in a header.
    effect: read
    input:
      region:
        type: string
        description: Any text
        x-mcp-header: Region
