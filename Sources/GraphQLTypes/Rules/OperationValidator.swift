import ContractBase
import GraphQLSyntax

/// Runs the rules of the specification's section 5. It visits each definition once, and never expands a fragment.
package struct OperationValidator: Sendable {
  package let schema: Schema
  package let conventions: Conventions

  package init(schema: Schema, conventions: Conventions = Conventions()) {
    self.schema = schema
    self.conventions = conventions
  }

  /// Validates a whole document, as a server does.
  package func validate(_ document: Document) -> [Finding] {
    let operations = document.resolvedOperations()
    let used = Set(operations.flatMap(\.fragments.definitions).map(ObjectIdentifier.init))
    let unused = document.fragments.filter { !used.contains(ObjectIdentifier($0)) }
    let own = FragmentSet(document.fragments)
    var whole = RuleContext(schema: schema, findings: DocumentRules.check(document))
    whole.findings += operations.flatMap { validate($0) }
    // A server refuses a document that has an unused fragment (specification, section 5.5.1.4).
    whole.findings += validate(unused: unused) { own[$0.name] }.map { $0.with(.error) }
    if operations.count > 1 { IncrementalDelivery.checkLabels(in: operations, in: &whole) }
    return whole.findings.distinct
  }

  /// Validates an operation and the fragments that it reaches.
  package func validate(_ operation: ResolvedOperation) -> [Finding] { walk(operation, isSelector: false).findings }

  /// Reports fragments that no operation reaches, and the faults inside them, all as warnings.
  package func validate(unused: [FragmentDefinition], resolve: (FragmentSpread) -> FragmentDefinition?) -> [Finding] {
    guard !unused.isEmpty else { return [] }
    var context = RuleContext(schema: schema, conventions: conventions, reportsDeprecations: false)
    let reached = FragmentSet(reachedFrom: unused.flatMap(\.spreads), resolve: resolve)
    let fragments = FragmentSet(unused + reached.definitions)
    let ofCacheMutations = FragmentSet(
      reachedFrom: unused.filter(\.isCacheMutation).flatMap(\.spreads), resolve: resolve)
    for fragment in unused {
      if !fragment.isCacheMutation, ofCacheMutations[fragment.name] == nil {
        let message = "no operation uses the fragment \(fragment.name)"
        context.report(.unusedFragment, at: fragment.location, naming: fragment.name, message)
        context.findings[context.findings.count - 1].cause = "unused"
      }
      SelectionWalker(fragments: fragments).walk(fragment, in: &context)
    }
    FragmentCycles.check(fragments, in: &context)
    // A fragment's fields are merged with those of each fragment that spreads it, so the outermost ones cover all.
    let spread = Set(unused.flatMap(\.spreads).map(\.name))
    var merging = FieldSelectionMerging(schema: schema, fragments: fragments)
    for fragment in unused where !spread.contains(fragment.name) {
      merging.check(fragment.selectionSet, on: schema.composite(fragment.typeCondition.name), in: &context)
    }
    for fragment in unused where !merging.hasEntered(fragment.name) && spread.contains(fragment.name) {
      merging.check(fragment.selectionSet, on: schema.composite(fragment.typeCondition.name), in: &context)
    }
    return context.findings.map { $0.with(.warning) }
  }

  /// Validates a selector, and says whether it is a whole operation. A variable with no definition takes the type of
  /// the place where it is first used.
  package func validate(selector: ResolvedOperation) -> (
    findings: [Finding], isWhole: Bool, variables: [VariableSignature]
  ) {
    let context = walk(selector, isSelector: true)
    var signatures = selector.variableSignatures
    var known = NameIndex()
    for signature in signatures where context.isPartial { known.add(signature.name) }
    for use in context.variableUses where context.isPartial && known.add(use.name) == nil {
      let isRequired = use.position.map { $0.type.isNonNull && !$0.hasDefault } ?? false
      signatures.append(VariableSignature(name: use.name, type: use.position?.type, isRequired: isRequired))
    }
    return (context.findings, !context.isPartial, signatures)
  }

  /// Few operations have `@client` parts, so they are told apart only once the first walk has met one.
  private func walk(_ operation: ResolvedOperation, isSelector: Bool) -> RuleContext {
    let context = walk(operation, isSelector: isSelector, sent: nil)
    return context.hasClientParts ? walk(operation, isSelector: isSelector, sent: ServerPart(of: operation)) : context
  }

  private func walk(_ operation: ResolvedOperation, isSelector: Bool, sent: ServerPart?) -> RuleContext {
    var context = RuleContext(schema: schema, conventions: conventions, isSelector: isSelector)
    let definition = operation.definition
    let walker = SelectionWalker(fragments: operation.fragments)
    let root = sent?.hasRootField == false ? nil : OperationTypeExistence.root(of: definition, in: &context)
    VariableDefinitions.check(definition.variables, sent: sent?.variables, in: &context)
    DirectiveUses.check(definition.directives, at: DirectiveLocation(definition.kind), in: &context)
    walker.walk(definition.selectionSet, on: root, in: &context)
    for fragment in operation.fragments.definitions {
      walker.walk(fragment, isClientOnly: sent?.fragments.contains(fragment.name) == false, in: &context)
    }
    FragmentCycles.check(operation.fragments, in: &context)
    VariableUsage.check(definition, in: &context)
    if definition.kind == .subscription, let root { SingleRootField.check(operation, root: root, in: &context) }
    if context.hasIncrementalParts { IncrementalDelivery.check(operation, in: &context) }
    switch operation.expansion {
    case .success: SpreadMerging.check(operation, in: &context)
    case .failure(let excess): context.findings.append(excess)
    case nil: break
    }
    var merging = FieldSelectionMerging(schema: schema, fragments: operation.expanded.fragments)
    merging.check(operation.expanded.definition.selectionSet, on: root, in: &context)
    return context
  }
}

/// A variable of an operation or a selector. A selector's has no type when it stands only in faulty places.
package struct VariableSignature: Sendable {
  package let name: Name
  package let type: TypeReference?
  package let isRequired: Bool
}

extension ResolvedOperation {
  package var variableSignatures: [VariableSignature] {
    definition.variables.map { VariableSignature(name: $0.name, type: $0.type, isRequired: $0.isRequired) }
  }
}
