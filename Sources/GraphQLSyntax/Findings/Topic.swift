/// What a finding is about.
package enum Topic: Sendable {
  /// Something that couldn't be read or written. No rule changes these, or what was never read would pass.
  case file
  /// A doubt that the run saw all of the project, or the right schema.
  case project
  case schema
  /// What is asked: a selector, an operation, a request or their variables.
  case selector
  /// A stubbed reply's body.
  case body
  /// Whether a stub answers at all.
  case answer
  case drift
  /// What a real server sent.
  case liveReply
}

extension FindingCode {
  /// What findings of this code are about, unless they say otherwise.
  package var topic: Topic {
    switch self {
    case .missingField, .unknownField, .unselectedField, .wrongType, .nullValue, .unknownEnumValue, .wrongTypename,
      .placeholderTypename, .malformedResponse, .noEnvelope, .invalidJSON, .trailingComma, .duplicateKey,
      .uncheckedBody, .unknownPlaceholder, .unpairedReply, .quotedJSON, .undecodableReply:
      .body
    case .unreachableContract, .unsupportedFeature, .replayFailed, .unmatchedRequest, .handlerFailed,
      .unfinishedHandler, .unknownScenario, .unusedStub, .missingRequest, .commandFailed, .scriptFailed, .dialectClash:
      .answer
    case .breakingChange, .dangerousChange, .staleLock:
      .drift
    case .providerFailed, .providerErrors, .providerUnused:
      .liveReply
    case .conflictingSchemas, .unreadEntry, .emptyPath, .unreadSource:
      .project
    case .syntaxError, .invalidYAML, .invalidContract, .invalidConfiguration, .invalidTemplate, .invalidEncoding,
      .unknownKey,
      .missingFile, .unreadableFile, .unwritableFile, .mergeConflict, .includeCycle, .limitExceeded, .unusableSchema,
      .unsupportedVersion, .nothingToCheck, .cannotListen:
      .file
    case .unknownOperation, .unmatchedSelector, .unknownVariable, .invalidVariable, .invalidRequest,
      .nonExecutableDefinition, .unknownOperationType, .duplicateOperationName, .anonymousOperationNotAlone,
      .subscriptionRootField, .undefinedField, .conflictingFields, .leafSelection, .unknownArgument, .duplicateArgument,
      .missingArgument, .duplicateFragmentName, .unknownType, .fragmentOnLeafType, .unusedFragment, .unknownFragment,
      .fragmentCycle, .impossibleSpread, .invalidValue, .unknownInputField, .duplicateInputField, .missingInputField,
      .unknownDirective, .misplacedDirective, .duplicateDirective, .duplicateVariable, .variableNotInputType,
      .undefinedVariable, .unusedVariable, .variableTypeMismatch, .deprecated:
      .selector
    case .executableDefinitionInSchema, .duplicateSchemaDefinition, .duplicateRootOperation, .missingQueryRoot,
      .invalidRootType, .duplicateType, .duplicateField, .duplicateEnumValue, .duplicateArgumentDefinition,
      .duplicateDirectiveDefinition, .invalidExtension, .reservedName, .emptyType, .wrongTypeKind, .invalidUnionMember,
      .invalidImplementation, .invalidDefault, .invalidOneOf, .inputCycle, .directiveCycle, .deprecatedRequiredInput:
      .schema
    }
  }
}
