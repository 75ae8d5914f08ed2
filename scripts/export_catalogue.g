# Writes exactscat/groups/data/catalogue.tsv. From the root of a clone:  gap -q -A scripts/export_catalogue.g
#
# The exported actions fix the numbering of elements, which is a stored format. Another version of GAP may choose other
# actions, so extend the file by appending, and keep the lines that it has.

LoadPackage("smallgrp");
LoadPackage("primgrp");
output := OutputTextFile("exactscat/groups/data/catalogue.tsv", false);
SetPrintFormattingStatus(output, false);

WriteGroup := function(label, description, generators)
    local degree, generator;
    degree := Maximum(1, LargestMovedPoint(generators));
    AppendTo(output, label, "\t", description);
    for generator in generators do
        AppendTo(output, "\t", JoinStringsWithSeparator(List(ListPerm(generator, degree) - 1, String), " "));
    od;
    AppendTo(output, "\n");
end;;

AppendTo(output,
    "# Exported from GAP ", GAPInfo.Version, " by scripts/export_catalogue.g.\n",
    "# The labels order.index are those of the Small Groups Library, by Hans Ulrich Besche, Bettina Eick and\n",
    "# Eamonn O'Brien (GAP package SmallGrp, Artistic License 2.0). J1 and J2 are from the GAP package PrimGrp.\n",
    "# Columns: label, description, then each generator as the images of the points 0, 1, 2, ...\n");

WriteGroup("1.1", "1", [()]);
for order in [2 .. 127] do
    for index in [1 .. NumberSmallGroups(order)] do
        group := SmallGroup(order, index);
        action := MinimalFaithfulPermutationRepresentation(group);
        generators := List(SmallGeneratingSet(group), generator -> Image(action, generator));
        if IdGroup(Group(generators)) <> [order, index] then
            Error("the action is not faithful");
        fi;
        WriteGroup(Concatenation(String(order), ".", String(index)), StructureDescription(group), generators);
    od;
od;

for degree in [9, 10, 11, 12, 21, 22, 23] do
    WriteGroup(Concatenation("M", String(degree)), "Mathieu group", GeneratorsOfGroup(MathieuGroup(degree)));
od;
WriteGroup("J1", "Janko group", SmallGeneratingSet(OnePrimitiveGroup(NrMovedPoints, 266, Size, 175560)));
WriteGroup("J2", "Janko group", SmallGeneratingSet(OnePrimitiveGroup(NrMovedPoints, 100, Size, 604800)));

CloseStream(output);
QUIT;
