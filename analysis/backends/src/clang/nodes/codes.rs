records::codes! {
    NodeCode in Clang {
        UnsetNodeField = "unset-node-field",
        InvalidNodeHierarchy = "invalid-node-hierarchy",
        InvalidTypeNode = "invalid-type-node",
        DuplicateNodeProperty = "duplicate-node-property",
        IncompleteSerialization = "incomplete-serialization",
        InvalidPropertyType = "invalid-property-type",
    }
}
