import ContractBase
import GraphQLSyntax

/// One way in which an app depends on a schema.
package enum Use: Hashable, Sendable {
  case root(OperationKind)
  /// A type condition or a variable names the type.
  case named(Name)
  /// A field returns the type, so any of its values or possible types can arrive.
  case received(Name)
  /// Some value of the input type is sent.
  case sent(Name)
  /// A variable of unknown value holds the type, so any of its fields or values may be sent.
  case sentFreely(Name)
  /// A field is selected, or an argument, an input field, an enum value or a directive is written.
  case member(Coordinate)
  /// An argument or an input field is, or may be, left to its default.
  case omitted(Coordinate)
  /// An argument or an input field is, or may be, given null at this level: 0 for itself, 1 for its items.
  case null(Coordinate, level: Int)
  /// A value of the input object is sent that may not have exactly one non-null field.
  case sentAsSeveral(Name)
  /// A field is selected, and nothing is known of its arguments.
  case unknownArguments(Coordinate)
  /// Two fields share a response key, so their types must keep one shape. Only a lock records these.
  case merged(Coordinate, Coordinate)
  /// A fragment relies on `object` being one of `abstract`.
  case narrowed(abstract: Name, object: Name)
  case directiveLocation(Name, DirectiveLocation)
  case directiveRepeated(Name)
}
