/// Every kind of finding. The raw values are promises to users; `docs/findings.md` explains each.
package enum FindingCode: String, CaseIterable, Sendable {
  // Bodies
  case missingField = "missing-field"
  case unknownField = "unknown-field"
  case unselectedField = "unselected-field"
  case wrongType = "wrong-type"
  case nullValue = "null-value"
  case unknownEnumValue = "unknown-enum-value"
  case wrongTypename = "wrong-typename"
  case placeholderTypename = "placeholder-typename"
  case malformedResponse = "malformed-response"
  case noEnvelope = "no-envelope"
  case invalidJSON = "invalid-json"
  case trailingComma = "trailing-comma"
  case duplicateKey = "duplicate-key"
  case uncheckedBody = "unchecked-body"
  case unknownPlaceholder = "unknown-placeholder"
  case unpairedReply = "unpaired-reply"
  case quotedJSON = "quoted-json"
  case undecodableReply = "undecodable-reply"

  // Contracts and requests
  case unknownOperation = "unknown-operation"
  case unmatchedSelector = "unmatched-selector"
  case unreachableContract = "unreachable-contract"
  case unsupportedFeature = "unsupported-feature"
  case replayFailed = "replay-failed"
  case unknownVariable = "unknown-variable"
  case invalidVariable = "invalid-variable"
  case unmatchedRequest = "unmatched-request"
  case invalidRequest = "invalid-request"
  case handlerFailed = "handler-failed"
  case scriptFailed = "script-failed"
  case dialectClash = "dialect-clash"
  case unfinishedHandler = "unfinished-handler"
  case unknownScenario = "unknown-scenario"
  case unusedStub = "unused-stub"
  case missingRequest = "missing-request"
  case commandFailed = "command-failed"

  // Drift
  case breakingChange = "breaking-change"
  case dangerousChange = "dangerous-change"
  case staleLock = "stale-lock"
  case providerFailed = "provider-failed"
  case providerErrors = "provider-errors"
  case providerUnused = "provider-unused"

  // What a run couldn't see
  case conflictingSchemas = "conflicting-schemas"
  case unreadEntry = "unread-entry"
  case emptyPath = "empty-path"
  case unreadSource = "unread-source"

  // Loading
  case syntaxError = "syntax-error"
  case invalidYAML = "invalid-yaml"
  case invalidContract = "invalid-contract"
  case invalidConfiguration = "invalid-configuration"
  case invalidTemplate = "invalid-template"
  case invalidEncoding = "invalid-encoding"
  case unknownKey = "unknown-key"
  case missingFile = "missing-file"
  case unreadableFile = "unreadable-file"
  case unwritableFile = "unwritable-file"
  case mergeConflict = "merge-conflict"
  case includeCycle = "include-cycle"
  case limitExceeded = "limit-exceeded"
  case unusableSchema = "unusable-schema"
  case unsupportedVersion = "unsupported-version"
  case nothingToCheck = "nothing-to-check"
  case cannotListen = "cannot-listen"

  // Operations (specification, section 5)
  case nonExecutableDefinition = "non-executable-definition"
  case unknownOperationType = "unknown-operation-type"
  case duplicateOperationName = "duplicate-operation-name"
  case anonymousOperationNotAlone = "anonymous-operation-not-alone"
  case subscriptionRootField = "subscription-root-field"
  case undefinedField = "undefined-field"
  case conflictingFields = "conflicting-fields"
  case leafSelection = "leaf-selection"
  case unknownArgument = "unknown-argument"
  case duplicateArgument = "duplicate-argument"
  case missingArgument = "missing-argument"
  case duplicateFragmentName = "duplicate-fragment-name"
  case unknownType = "unknown-type"
  case fragmentOnLeafType = "fragment-on-leaf-type"
  case unusedFragment = "unused-fragment"
  case unknownFragment = "unknown-fragment"
  case fragmentCycle = "fragment-cycle"
  case impossibleSpread = "impossible-spread"
  case invalidValue = "invalid-value"
  case unknownInputField = "unknown-input-field"
  case duplicateInputField = "duplicate-input-field"
  case missingInputField = "missing-input-field"
  case unknownDirective = "unknown-directive"
  case misplacedDirective = "misplaced-directive"
  case duplicateDirective = "duplicate-directive"
  case duplicateVariable = "duplicate-variable"
  case variableNotInputType = "variable-not-input-type"
  case undefinedVariable = "undefined-variable"
  case unusedVariable = "unused-variable"
  case variableTypeMismatch = "variable-type-mismatch"
  case deprecated

  // Type systems (specification, section 3)
  case executableDefinitionInSchema = "executable-definition-in-schema"
  case duplicateSchemaDefinition = "duplicate-schema-definition"
  case duplicateRootOperation = "duplicate-root-operation"
  case missingQueryRoot = "missing-query-root"
  case invalidRootType = "invalid-root-type"
  case duplicateType = "duplicate-type"
  case duplicateField = "duplicate-field"
  case duplicateEnumValue = "duplicate-enum-value"
  case duplicateArgumentDefinition = "duplicate-argument-definition"
  case duplicateDirectiveDefinition = "duplicate-directive-definition"
  case invalidExtension = "invalid-extension"
  case reservedName = "reserved-name"
  case emptyType = "empty-type"
  case wrongTypeKind = "wrong-type-kind"
  case invalidUnionMember = "invalid-union-member"
  case invalidImplementation = "invalid-implementation"
  case invalidDefault = "invalid-default"
  case invalidOneOf = "invalid-one-of"
  case inputCycle = "input-cycle"
  case directiveCycle = "directive-cycle"
  case deprecatedRequiredInput = "deprecated-required-input"

  /// A warning is advice on what was checked and works. Anything else is wrong or wasn't checked, and is an error.
  package var defaultSeverity: Severity {
    switch self {
    case .unselectedField, .placeholderTypename, .noEnvelope, .trailingComma, .duplicateKey, .unmatchedSelector,
      .unreachableContract, .dangerousChange, .staleLock, .providerErrors, .unusedFragment, .deprecated, .quotedJSON,
      .unfinishedHandler, .unusedStub, .dialectClash:
      .warning
    default:
      .error
    }
  }

  /// Whether it says that something was found and couldn't be checked, rather than that it is wrong.
  package var meansUnchecked: Bool {
    switch self {
    case .uncheckedBody, .unpairedReply, .unknownPlaceholder, .unsupportedFeature, .unreadSource, .unreadEntry,
      .emptyPath, .conflictingSchemas:
      true
    default:
      false
    }
  }
}
