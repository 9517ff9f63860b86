import pytest

from sa_course.data.networks import read_network

CLEAN = "plant,bee,fly,moth,wasp\nclover,1.5,0,2,0\nsauge bleutée,0,3,1,0\nyarrow,0,0,0,0\n"


@pytest.fixture
def read(saved):
    return lambda content: read_network(saved(content))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Visits to the flowers of the upper meadow\nSaved 2 May, by me\n\n" + CLEAN,
        "Visits,,,,\n,,,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace("plant", ""),
        "," + CLEAN.replace("\n", "\n,"),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("plant", "Flower / visitor"),
        '"bee" "fly" "moth" "wasp"\n"clover" 1.5 0 2 0\n"sauge bleutée" 0 3 1 0\n"yarrow" 0 0 0 0',
    ],
)
def test_a_matrix_reads_the_same_however_it_was_saved_and_keeps_unlinked_species(read, text):
    network = read(text)
    assert network.plants == ["clover", "sauge bleutée", "yarrow"]
    assert network.pollinators == ["bee", "fly", "moth", "wasp"]
    assert network.links.tolist() == [[1.5, 0, 2, 0], [0, 3, 1, 0], [0, 0, 0, 0]]
    assert repr(network) == "3 plants, 4 pollinators and 4 links"


@pytest.mark.parametrize("corner", ["", "Plant"])
def test_numbers_serve_as_names_under_a_corner_that_says_so(read, corner):
    network = read(f"{corner},1,2\n7,0,1\n8,1,0\n")
    assert (network.plants, network.pollinators) == (["7", "8"], ["1", "2"])
    assert network.links.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("1.5", ""), "line 2 .*bee is missing"),
        (CLEAN.replace("1.5,0,2,0", "NA,NA,NA,NA"), "line 2 .*'NA'"),
        (CLEAN.replace("3,1,0", "3"), "line 3 .*moth is missing"),
        (CLEAN.replace("3,1,0", "3,1,0,7"), "line 3: more values"),
        (CLEAN.replace(",wasp", ""), "line 2: more values"),
        (CLEAN.replace("3", "-3"), "line 3 .*fly is '-3'"),
        (CLEAN.replace("fly", ""), "column 3: .*no name"),
        (CLEAN.replace("yarrow", ""), "line 4: .*no name"),
        (CLEAN.replace("yarrow", "clover"), "line 2: 'clover' comes twice"),
        (CLEAN.replace("wasp", "Total"), "column 5: 'Total'"),
        (CLEAN + "Sum,1.5,3,3,0\n", "line 5: 'Sum'"),
        (CLEAN.partition("\n")[2], "first row holds numbers"),
        ("0,1,1\n1,0,0\n1,1,0\n", "first row holds numbers"),
        ("bee,fly,moth\n1,0,0\n0,1,1\n", "first column holds numbers"),
        ("plant,pollinator,visits\nclover,bee,3\nyarrow,fly,1\n", "pollinator is 'bee'"),
        ("plant,bee,fly\n", "no rows"),
        ("plant;bee;fly\nclover;1.200;0\n", "decimals or thousands"),
        (",plant\n,clover\n", "only one column"),
        ("", "empty"),
    ],
)
def test_a_faulty_matrix_is_refused_with_its_cause(read, text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


def test_another_encoding_gets_the_cure(read):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(CLEAN.encode("cp1252"))
