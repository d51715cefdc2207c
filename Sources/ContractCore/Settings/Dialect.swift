/// How contracts are read and answered, as the key `dialect:` chooses. Each property is one way in which the two differ.
package enum Dialect: String, CaseIterable, Sendable {
  case contracts
  /// Contracts mean what they do to the Voodoo mock server.
  case voodoo

  // MARK: Reading

  /// Whether a folder's `.yaml` files are passed over.
  package var readsOnlyYML: Bool { self == .voodoo }
  /// Whether `yes` and `no` are Booleans, as in YAML 1.1.
  package var hasOlderBooleans: Bool { self == .voodoo }
  /// Whether a key that is unknown, or that clashes with another, is passed over.
  package var isLenient: Bool { self == .voodoo }
  package var prefersScriptToResponse: Bool { self == .voodoo }
  /// Whether a script that is missing or can't start is an error before any request needs it.
  package var loadsScriptsAtOnce: Bool { self == .voodoo }
  /// Whether some statuses lose their headers and their body.
  package var hasBareStatuses: Bool { self == .voodoo }

  // MARK: Matching

  /// Whether paths are `VoodooPath`s.
  package var hasPartialWildcards: Bool { self == .voodoo }
  /// Whether it doesn't matter which of a document's operations is to run.
  package var ignoresOperationName: Bool { self == .voodoo }
  package var anonymousSelectorsMatchNamedOperations: Bool { self == .contracts }
  /// Whether a request may have `operation` in place of `operationName`.
  package var takesOperationKey: Bool { self == .voodoo }

  // MARK: Rendering

  /// Whether every body is Mustache text, where an unknown name sends nothing and may yet come from the cache.
  package var isAlwaysMustache: Bool { self == .voodoo }
  /// Whether a body's content type depends only on its key, and never on a file's name or on the request.
  package var hasFixedContentTypes: Bool { self == .voodoo }
  /// Whether a body file is sought in the working directory before it is sought beside its contract.
  package var prefersWorkingDirectory: Bool { self == .voodoo }
  package var sendsYAMLFilesAsJSON: Bool { self == .contracts }

  // MARK: Serving

  package var hasPlainTextErrors: Bool { self == .voodoo }
  package var prefersLastFileFolder: Bool { self == .voodoo }
  package var servesIndexPages: Bool { self == .contracts }
  /// The value of the `server` header, if there is one.
  package var serverName: String? { self == .voodoo ? "Voodoo API simulator" : nil }
}
