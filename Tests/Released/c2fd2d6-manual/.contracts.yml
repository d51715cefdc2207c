schema: schema/schema.graphql
contracts: [contracts]
sources: [contracts]
scalars: { Date: date }
