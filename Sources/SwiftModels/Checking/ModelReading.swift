import ContractBase
import GraphQLTypes

/// What a property can't take.
struct ModelFault: Sendable {
  let property: ModelProperty
  var finding: Finding
  /// Whether a `?` after its type mends it.
  var needsOptional = false
  /// The field, or else the values or types, that the property can't take.
  var causes: [Name] = []
}

/// All that was learnt by holding one model against one operation.
struct ModelReading: Sendable {
  /// How well the model's keys agree with the operation's.
  struct Agreement: Sendable {
    var roots = 0
    var missingRoots = 0
    var unreadRoots = 0
    /// The rest are counted below the root.
    var shared = 0
    var missingRequired = 0
    var missingOptional = 0
    var unread = 0

    /// From 0 to 1.
    var score: Double {
      let differing = missingRoots + unreadRoots + missingRequired * 2 + missingOptional + unread
      return Double(roots + shared) / Double(max(roots + shared + differing, 1))
    }

    /// Whether most of the keys that the model needs are selected.
    var isGood: Bool { roots > missingRoots && (shared > missingRequired || missingRequired + missingOptional == 0) }

    /// Whether it has just the root keys, and most keys below match from either side.
    var isLikeness: Bool {
      isGood && missingRoots + unreadRoots == 0 && shared >= unread && shared * 2 >= missingOptional
    }
  }

  /// The parts of the schema where the model has a fault or isn't understood, so that it may not take a change there.
  struct Risks: Sendable {
    /// Fields, by their names alone.
    var nulls: Set<Name> = []
    var values: Set<Name> = []
    var types: Set<Name> = []
  }

  var faults: [ModelFault] = []
  /// The optional properties that this operation leaves nil, and the properties that it sets.
  var neverSet: [ModelFault] = []
  var set: Set<ModelProperty> = []
  /// The app's types that were reached, in order; and of those, the ones below the root.
  var types: [TypeDeclaration] = []
  var innerTypes: Set<TypeDeclaration> = []
  /// What takes anything, since it isn't understood.
  var unreadTypes: Set<String> = []
  /// The enums and abstract types of which the schema lists no value, so that an enum of the app's can't be judged.
  var emptyTypes: Set<Name> = []
  /// The paths of the selected fields that it doesn't read.
  var unreadFields: [String] = []
  /// The keys that it asks for at the root, and doesn't get.
  var missingRootKeys: [String] = []
  var agreement = Agreement()
  var risks = Risks()
}
