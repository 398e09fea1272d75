codes! {
    FragmentCode in Fragments {
        RecursiveFragment = "recursive-fragment",
    }
}
